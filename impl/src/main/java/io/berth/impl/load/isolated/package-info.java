/** Runs a generation in a child process. A call is one message each way on a pair of pipes; bulk lies in shared memory. */
@NullMarked
package io.berth.impl.load.isolated;

import org.jspecify.annotations.NullMarked;
