/** What the formats of libraries have in common. */
@NullMarked
package io.berth.impl.binary;

import org.jspecify.annotations.NullMarked;
