package io.berth.itest;

import static io.berth.itest.rig.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendProvider;
import io.berth.api.BackendRuntime;
import io.berth.api.BackendUnavailableException;
import io.berth.fixtures.Fixture;
import io.berth.itest.bundles.LeaseHolder;
import io.berth.itest.rig.BundleJar;
import io.berth.itest.rig.InFramework;
import java.util.Map;
import java.util.function.IntSupplier;
import org.junit.Test;
import org.osgi.framework.Bundle;
import org.osgi.framework.ServiceReference;

/** What a component sees of swaps, and of its own end. */
public class ConsumerIT extends InFramework {
    @Test
    public void swapChangesThePropertiesAndRestartsNothing() throws Exception {
        Fixture.answering(1, dropIn());
        Bundle bundle = startConsumer();
        IntSupplier consumer = awaitAnswer(1);
        ServiceReference<?> provider = context.getServiceReference(BackendProvider.class);

        Fixture.answering(2, dropIn());
        awaitAnswer(2);
        await("the new generation's number")
                .untilAsserted(() -> assertThat(provider.getProperty(BackendProvider.GENERATION))
                        .isEqualTo(2L));
        bundle.stop();

        assertThat(journal).containsExactly("activated with 1", "deactivated with 2");
        assertThat(unregistered).isEmpty();
        assertThatThrownBy(consumer::getAsInt)
                .isInstanceOf(BackendUnavailableException.class)
                .hasMessageContaining("bundle AnswerConsumer has released backend demo");
    }

    @Test
    public void leaseOutlivesASwapAndIsCleanedUpAfterItsComponent() throws Exception {
        configure(Map.of("lease.warning", "10ms"));
        Fixture.answering(1, dropIn());
        Bundle bundle = start(BundleJar.of(LeaseHolder.class));
        IntSupplier holder = awaitAnswer(1);

        Fixture.answering(2, dropIn());
        log.expectWarning("generation 1 was superseded", "bundle LeaseHolder (1)");
        assertThat(holder.getAsInt()).isEqualTo(1);
        bundle.stop();

        assertThat(journal).containsExactly("deactivated with 1", "cleaned up with 1");
        assertThatThrownBy(holder::getAsInt).isInstanceOf(BackendUnavailableException.class);
        assertThat(service(BackendRuntime.class).status("demo").generations)
                .hasSize(2)
                .allMatch(generation -> generation.leases.isEmpty());
    }

    @Test
    public void stoppingBerthLetsComponentsFinishTheirCalls() throws Exception {
        Fixture.answering(1, dropIn());
        start(BundleJar.of(LeaseHolder.class));
        IntSupplier holder = awaitAnswer(1);

        berth.stop();

        assertThat(journal).containsExactly("deactivated with 1", "cleaned up with 1");
        assertThatThrownBy(holder::getAsInt).isInstanceOf(BackendUnavailableException.class);
    }
}
