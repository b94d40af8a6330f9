package io.berth.itest.bundles;

import io.berth.api.annotation.ProvideBackend;

/** Declares a backend that is mapped at first use. */
@ProvideBackend(name = "demo", load = "lazy")
public interface LazyBackend {}
