/** The conventions of each operating system. */
@NullMarked
package io.berth.impl.platform;

import org.jspecify.annotations.NullMarked;
