/** The operating system: its conventions, its loader, its files, and the cache directory. */
@NullMarked
package io.berth.impl.os;

import org.jspecify.annotations.NullMarked;
