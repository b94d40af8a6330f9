/** Berth's commands in Karaf's shell. The feature's ACL says which role each one needs. */
@NullMarked
package io.berth.karaf;

import org.jspecify.annotations.NullMarked;
