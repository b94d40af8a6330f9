/**
 * Declares the backend {@code cpu}: the standard ops in portable C, carried in the bundle. It is optional because the
 * bundle has a library only for the platform that built it.
 */
@NullMarked
@ProvideBackend(name = "cpu", library = "berth_cpu", symbols = "berth_backend", optional = true)
package io.berth.backend.cpu;

import io.berth.api.annotation.ProvideBackend;
import org.jspecify.annotations.NullMarked;
