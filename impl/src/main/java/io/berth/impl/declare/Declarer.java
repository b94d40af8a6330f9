package io.berth.impl.declare;

import org.osgi.framework.Version;

/** The bundle that a declaration comes from. */
public record Declarer(long id, Version version) {}
