/** The standard ops in portable C, carried in the bundle. */
@NullMarked
package io.berth.backend.cpu;

import org.jspecify.annotations.NullMarked;
