/** A published backend: its generations, the bundles that use it, and their leases. */
@NullMarked
package io.berth.impl.serve;

import org.jspecify.annotations.NullMarked;
