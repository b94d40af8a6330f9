/** Serves TVM's runtime and its compiled modules. */
@NullMarked
package io.berth.backend.tvm;

import org.jspecify.annotations.NullMarked;
