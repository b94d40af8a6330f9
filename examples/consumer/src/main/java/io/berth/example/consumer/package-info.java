/** A bundle that uses BLAS, and need not know which one or that it changes. */
@NullMarked
package io.berth.example.consumer;

import org.jspecify.annotations.NullMarked;
