package io.berth.bench.whole;

import io.berth.api.BackendProvider;
import io.berth.bench.rig.Bundles;
import io.berth.bench.rig.Sample;
import io.berth.bench.rig.Scenario;
import io.berth.bench.rig.Site;
import io.berth.bench.rig.Timing;
import io.berth.embedded.Berth;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;
import org.osgi.framework.BundleContext;

/** The mean time from the rename of a library never seen before to its first answer, for Berth and for FileInstall. */
public final class Arrival implements Scenario {
    private static final int ROUNDS = Timing.QUICK ? 4 : 9;
    private static final int POLL_MILLIS = 1000;

    @Override
    public void measure(List<String> arguments, Map<String, Double> figures) throws Exception {
        Site site = Site.empty();
        Path deploy = Files.createDirectory(site.root().resolve("deploy"));
        System.setProperty("felix.fileinstall.dir", deploy.toString());
        System.setProperty("felix.fileinstall.poll", Integer.toString(POLL_MILLIS));
        try (Berth berth =
                site.builder().bundle(Site.jar("org.apache.felix.fileinstall")).start()) {
            BundleContext context = Site.framework(berth);
            // Round zero warms both up, and does not count.
            for (int round = 0; round <= ROUNDS; round++) {
                int version = round + 1;
                site.install(Site.library("sample" + version), site.dropIn("dropped" + version));
                double time = answer(
                        context,
                        BackendProvider.class,
                        "dropped",
                        version,
                        provider -> provider.bind(Sample.class).version());
                figures.merge("berth", round == 0 ? 0 : time / ROUNDS, Double::sum);
            }
            for (int round = 0; round <= ROUNDS; round++) {
                int version = round + 1;
                byte[] bundle = bundle(version);
                // The last answer came just after a poll, so these renames are spread evenly over the interval.
                TimeUnit.MILLISECONDS.sleep(round == 0 ? 0 : (2L * round - 1) * POLL_MILLIS / (2L * ROUNDS));
                site.install(bundle, deploy.resolve(version + ".jar"));
                double time = answer(context, IntSupplier.class, "deployed", version, IntSupplier::getAsInt);
                figures.merge("fileinstall", round == 0 ? 0 : time / ROUNDS, Double::sum);
            }
        }
    }

    private static <T> double answer(
            BundleContext context, Class<T> type, String kind, int version, ToIntFunction<T> ask) throws Exception {
        return Timing.until(
                kind + version,
                () -> context.getServiceReferences(type, "(name=" + kind + version + ")").stream()
                        .anyMatch(reference -> ask.applyAsInt(context.getService(reference)) == version));
    }

    private static byte[] bundle(int version) throws IOException {
        return Bundles.of(
                "deployed" + version,
                Map.of(
                        "Bundle-Activator", NativeCodeActivator.class.getName(),
                        "Bundle-NativeCode", "libsample.so; osname=Linux",
                        "Import-Package", "org.osgi.framework"),
                List.of(NativeCodeActivator.class),
                Map.of("libsample.so", Files.readAllBytes(Site.library("jni" + version))));
    }
}
