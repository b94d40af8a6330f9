/** JMH benchmarks of single calls, through Berth and through its peers. */
@NullMarked
package io.berth.bench.calls;

import org.jspecify.annotations.NullMarked;
