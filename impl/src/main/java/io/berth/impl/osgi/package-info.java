/** The edges: reads bundles and configuration, and publishes services. */
@NullMarked
package io.berth.impl.osgi;

import org.jspecify.annotations.NullMarked;
