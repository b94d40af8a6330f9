/** Known answers: a call as it is typed, and what it must print. */
@NullMarked
package io.berth.call.check;

import org.jspecify.annotations.NullMarked;
