package io.berth.api.bind;

import org.osgi.annotation.versioning.ConsumerType;

/** Implemented by an enum whose C values are not its ordinals. A value from C that no constant has is an exception. */
@ConsumerType
public interface CEnum {
    /** Returns the value in C. */
    int value();
}
