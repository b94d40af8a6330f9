package io.berth.impl.reconcile;

import io.berth.impl.load.NativeCode;
import io.berth.impl.load.isolated.HostProcess;
import io.berth.impl.serve.Code;
import io.berth.impl.serve.Generation;
import io.berth.impl.serve.Loss;
import io.berth.impl.support.Refusal;
import org.jspecify.annotations.Nullable;

/** A generation with what it was made of. Two are equal only if they are one. */
final class Served {
    private final String name;
    private final Build build;
    private final Assembly.Parts parts;
    private final Generation generation;
    private final @Nullable Served target;
    private volatile @Nullable Refusal condemned;

    /** An alias's generation has a target, whose build it shares and does not own. */
    Served(String name, Build build, Assembly.Parts parts, Generation generation, @Nullable Served target) {
        this.name = name;
        this.build = build;
        this.parts = parts;
        this.generation = generation;
        this.target = target;
    }

    String name() {
        return name;
    }

    Build build() {
        return build;
    }

    Code code() {
        return parts.code();
    }

    /** Returns its mapping in this process, if it has one of its own. */
    @Nullable
    NativeCode local() {
        return parts.local();
    }

    @Nullable
    HostProcess process() {
        return parts.process();
    }

    Generation generation() {
        return generation;
    }

    @Nullable
    Served target() {
        return target;
    }

    /** Returns the generation that has the code, past any aliases. */
    Served origin() {
        return target == null ? this : target.origin();
    }

    boolean leadsThrough(String other) {
        return name.equals(other) || (target != null && target.leadsThrough(other));
    }

    /** Has it withdrawn in good order: it takes calls until then. */
    void condemn(Refusal why) {
        condemned = why;
    }

    /** Returns why it cannot go on, unless a new process would mend that: a failed first use, or a lost device. */
    @Nullable
    Refusal failure() {
        Loss loss = code().lossSignal().loss();
        if (code().failure() != null) {
            return code().failure();
        }
        return loss != null && !loss.isCrash() ? loss.refusal() : origin().condemned;
    }

    /** Returns how its process has ended, if it has. */
    @Nullable
    Refusal crash() {
        Loss loss = code().lossSignal().loss();
        return loss != null && loss.isCrash() && failure() == null ? loss.refusal() : null;
    }

    boolean works() {
        return failure() == null && crash() == null;
    }

    /** Tells whether what it still needs of the cache is there. */
    boolean hasItsFiles() {
        return !build.staged().isSurrounded() || build.staged().exists();
    }
}
