package io.berth.itest.bundles;

import io.berth.api.annotation.ProvideBackend;

/** Declares several backends, with lists, a flag and a function among their keys. */
@ProvideBackend(
        name = "demo",
        library = {"absent", "lacking", "first"},
        symbols = {"answer", "helper"})
@ProvideBackend(name = "other", library = "second", init = "helper")
@ProvideBackend(name = "spare", optional = true)
public interface ThreeBackends {}
