/** Makes native calls, through FFM or JNA. It knows addresses and layouts, and no user type. */
@NullMarked
package io.berth.impl.call.link;

import org.jspecify.annotations.NullMarked;
