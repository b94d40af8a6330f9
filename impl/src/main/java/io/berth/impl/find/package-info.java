/** Turns prefixes into declarations, and declarations into ordered candidates. */
@NullMarked
package io.berth.impl.find;

import org.jspecify.annotations.NullMarked;
