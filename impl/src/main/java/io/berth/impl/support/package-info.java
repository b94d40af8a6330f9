/** What every step needs: failures as data, the log, threads and the call gate. */
@NullMarked
package io.berth.impl.support;

import org.jspecify.annotations.NullMarked;
