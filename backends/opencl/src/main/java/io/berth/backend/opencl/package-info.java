/** The standard ops on any OpenCL device. */
@NullMarked
package io.berth.backend.opencl;

import org.jspecify.annotations.NullMarked;
