/** Serves TensorFlow's C library and its op libraries. */
@NullMarked
package io.berth.backend.tensorflow;

import org.jspecify.annotations.NullMarked;
