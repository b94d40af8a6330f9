/** The standard ops on NVIDIA GPUs. */
@NullMarked
package io.berth.backend.cuda;

import org.jspecify.annotations.NullMarked;
