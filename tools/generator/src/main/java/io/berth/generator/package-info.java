/** Writes typed Java wrappers for the ops of a catalogue. */
@NullMarked
package io.berth.generator;

import org.jspecify.annotations.NullMarked;
