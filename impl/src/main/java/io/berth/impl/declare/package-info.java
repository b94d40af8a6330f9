/** What users write: settings and declarations, from text to checked values. */
@NullMarked
package io.berth.impl.declare;

import org.jspecify.annotations.NullMarked;
