/** What should run: settings, declarations and sources, from text to checked values. */
@NullMarked
package io.berth.impl.declare;

import org.jspecify.annotations.NullMarked;
