/** The binding rules: reads an interface as a C API, and converts its values in both directions. */
@NullMarked
package io.berth.impl.call.bind;

import org.jspecify.annotations.NullMarked;
