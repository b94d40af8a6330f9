/** The binding rules: reads an interface as a C API, and converts its values in both directions. */
@NullMarked
package io.berth.impl.marshal;

import org.jspecify.annotations.NullMarked;
