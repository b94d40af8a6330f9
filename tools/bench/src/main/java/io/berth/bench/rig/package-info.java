/** What every measurement needs: its files, a running Berth, and a way to report. */
@NullMarked
package io.berth.bench.rig;

import org.jspecify.annotations.NullMarked;
