package io.berth.clients.probe;

import io.berth.clients.weave.NativeMethod;
import java.util.Set;

/** What a child has shown of a library's {@code JNI_OnLoad}. */
public sealed interface Verdict {
    /** It has succeeded. */
    record Passed(Set<NativeMethod> registered) implements Verdict {}

    /** It has failed, and the child lacked nothing that the client has. The cause follows the library's path. */
    record Failed(String cause) implements Verdict {}

    /** The child could not tell. */
    record Unknown() implements Verdict {}
}
