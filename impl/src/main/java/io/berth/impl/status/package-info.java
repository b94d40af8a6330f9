/** What has happened to each backend, as events, and the log and the status that are made from them. */
@NullMarked
package io.berth.impl.status;

import org.jspecify.annotations.NullMarked;
