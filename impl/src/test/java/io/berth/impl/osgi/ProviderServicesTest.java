package io.berth.impl.osgi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendProvider;
import io.berth.impl.Rig;
import io.berth.impl.serve.Publisher.Publication;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.apache.felix.framework.FrameworkFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.launch.Framework;

/** The heap runs out inside {@code registerService}, so Berth is not told whether the service is registered. */
class ProviderServicesTest {
    private final Rig rig = new Rig();
    private final Framework felix = new FrameworkFactory()
            .newFramework(Map.of(
                    Constants.FRAMEWORK_STORAGE, rig.root.resolve("felix").toString()));

    @BeforeEach
    void start() throws BundleException {
        rig.installAnswer("demo", 1);
        felix.start();
    }

    @AfterEach
    void stop() throws BundleException, InterruptedException {
        felix.stop();
        felix.waitForStop(Rig.LIMIT.toMillis());
        rig.close();
    }

    @Test
    void serviceThatIsRegisteredCountsAsPublishedAndCanBeRetracted() {
        Publication publication = publishOnAFullHeap(true);
        assertThat(felix.getBundleContext().getServiceReference(BackendProvider.class))
                .isNotNull();

        publication.retract();

        assertThat(felix.getBundleContext().getServiceReference(BackendProvider.class))
                .isNull();
    }

    @Test
    void serviceThatIsNotRegisteredIsLeftToTheRetry() {
        assertThatThrownBy(() -> publishOnAFullHeap(false)).isInstanceOf(OutOfMemoryError.class);
    }

    private Publication publishOnAFullHeap(boolean afterRegistration) {
        BundleContext context = (BundleContext) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {BundleContext.class}, (proxy, method, arguments) -> {
                    if (!method.getName().equals("registerService")) {
                        return method.invoke(felix.getBundleContext(), arguments);
                    }
                    if (afterRegistration) {
                        method.invoke(felix.getBundleContext(), arguments);
                    }
                    throw new OutOfMemoryError("on purpose");
                });
        return new ProviderServices(context, () -> null).publish(rig.published("demo"), rig.properties.get("demo"));
    }
}
