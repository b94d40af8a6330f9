package io.berth.impl.load;

import io.berth.impl.inspect.Sharing;
import io.berth.impl.os.Mappings;
import io.berth.impl.os.Platform;
import io.berth.impl.stage.Staged;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** A process can have one OpenMP runtime. LLVM's aborts when it finds another, and any two fight over the processors. */
public final class OpenMp {
    /** Held from the check to the load. An interned string is shared with the other runtimes in the JVM. */
    static final Object LOCK = "io.berth.openmp";

    private OpenMp() {}

    /** Refuses a copy that would bring a second one into this process. */
    public static void requireAtMostOne(Staged staged) throws Refusal {
        Set<String> own = staged.tree()
                .openMpRuntimes()
                .map(each -> (each.isPrivate() ? staged.copyOf(each) : each.real()).toString())
                .collect(Collectors.toSet());
        if (own.isEmpty() || Platform.current() != Platform.LINUX) {
            return;
        }
        Set<String> all = new TreeSet<>(own);
        Mappings.read().regions().stream()
                .filter(region -> Sharing.isOpenMp(region.fileName()))
                .forEach(region -> all.add(region.file()));
        if (all.size() > 1) {
            String cause = "needs the OpenMP runtime "
                    + staged.tree().openMpRuntimes().findFirst().orElseThrow()
                    + ", and this process would then have two";
            throw Step.SWAP
                    .held(
                            cause,
                            "have all such backends name one runtime in 'shared', or remove isolation = none from one that has no clients")
                    .curableByAProcess("it " + cause);
        }
    }
}
