package io.berth.impl.reconcile;

import io.berth.impl.ffi.Linker;
import io.berth.impl.find.Host;
import io.berth.impl.support.Background;
import io.berth.impl.support.Log;

/**
 * What every name of a runtime shares.
 *
 * @param wake asks for another pass
 */
record Surroundings(Host host, Linker linker, Publisher publisher, Background background, Log log, Runnable wake) {}
