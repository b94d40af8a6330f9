/** Works a user's own JNA by reflection, since that may be of any version and in any class loader. */
@NullMarked
package io.berth.jna;

import org.jspecify.annotations.NullMarked;
