package io.berth.impl.probe;

import java.util.Set;

/**
 * What is known of a library that passed its probe.
 *
 * @param unloads whether the child lived through unloading it
 * @param released the hooks that unloading it removed, by their names
 */
public record Verdict(boolean unloads, Set<String> released) {}
