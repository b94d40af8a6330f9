package io.berth.itest;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Fixture;
import io.berth.itest.rig.InFramework;
import java.util.Collection;
import org.junit.Test;
import org.ops4j.pax.exam.ProbeBuilder;
import org.ops4j.pax.exam.TestProbeBuilder;
import org.osgi.framework.Constants;
import org.osgi.framework.hooks.resolver.ResolverHook;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.namespace.PackageNamespace;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;

/** Where Berth's lines go. */
public class LoggingIT extends InFramework {
    /** A resolver hook runs inside the resolver, and so cannot import dynamically. */
    @ProbeBuilder
    public TestProbeBuilder importWiring(TestProbeBuilder probe) {
        return probe.setHeader(Constants.IMPORT_PACKAGE, BundleRevision.class.getPackageName());
    }

    @Test
    public void eachChangeIsOneLineInTheLogService() throws Exception {
        serveAndSwap();

        assertThat(log.throughService())
                .containsExactly(
                        "INFO demo: serving " + dropIn() + " as generation 1",
                        "INFO demo: swapped to " + dropIn() + " as generation 2");
        assertThat(log.throughJdk()).isEmpty();
    }

    @Test
    public void withoutTheLogPackageLinesGoThroughTheJdk() throws Exception {
        // Equinox cannot be had without its Log Service.
        context.registerService(ResolverHookFactory.class, triggers -> new HidingTheLogPackage(), null);
        refresh(berth);

        serveAndSwap();

        assertThat(log.throughJdk())
                .containsExactly(
                        "INFO demo: serving " + dropIn() + " as generation 1",
                        "INFO demo: swapped to " + dropIn() + " as generation 2");
        assertThat(log.throughService()).isEmpty();
    }

    private void serveAndSwap() throws Exception {
        Fixture.answering(1, dropIn());
        startConsumer();
        awaitAnswer(1);
        Fixture.answering(2, dropIn());
        awaitAnswer(2);
        settle();
    }

    private final class HidingTheLogPackage implements ResolverHook {
        @Override
        public void filterMatches(BundleRequirement requirement, Collection<BundleCapability> candidates) {
            if (requirement.getRevision().getBundle().equals(berth)) {
                candidates.removeIf(candidate -> "org.osgi.service.log"
                        .equals(candidate.getAttributes().get(PackageNamespace.PACKAGE_NAMESPACE)));
            }
        }

        @Override
        public void filterResolvable(Collection<BundleRevision> candidates) {}

        @Override
        public void filterSingletonCollisions(BundleCapability singleton, Collection<BundleCapability> collisions) {}

        @Override
        public void end() {}
    }
}
