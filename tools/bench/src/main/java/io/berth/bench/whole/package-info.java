/** Measurements that each take a whole process. */
@NullMarked
package io.berth.bench.whole;

import org.jspecify.annotations.NullMarked;
