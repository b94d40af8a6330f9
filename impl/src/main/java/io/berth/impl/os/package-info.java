/** The conventions of each operating system. */
@NullMarked
package io.berth.impl.os;

import org.jspecify.annotations.NullMarked;
