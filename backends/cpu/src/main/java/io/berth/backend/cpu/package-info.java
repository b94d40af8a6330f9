/** Declares the backend {@code cpu}: the standard ops in portable C, carried in the bundle. */
@NullMarked
@ProvideBackend(name = "cpu", library = "berth_cpu", symbols = "berth_backend")
package io.berth.backend.cpu;

import io.berth.api.annotation.ProvideBackend;
import org.jspecify.annotations.NullMarked;
