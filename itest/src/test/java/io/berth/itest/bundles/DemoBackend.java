package io.berth.itest.bundles;

import io.berth.api.annotation.ProvideBackend;

/** Declares a backend with nothing but its name. */
@ProvideBackend(name = "demo")
public interface DemoBackend {}
