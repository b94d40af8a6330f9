package io.berth.clients;

import io.berth.api.BackendProvider;
import io.berth.api.client.ClientLinker;
import io.berth.clients.attach.ClientLoaders;
import io.berth.clients.bundle.ClientBundles;
import io.berth.clients.bundle.Vetting;
import io.berth.clients.bundle.Workspace;
import io.berth.clients.jni.Stub;
import io.berth.clients.woven.LoadCall;
import io.berth.clients.woven.Loads;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Header;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.framework.hooks.weaving.WeavingHook;
import org.osgi.framework.wiring.FrameworkWiring;

/** Joins the parts. It needs no Declarative Services, so that it can start before any client. */
@Header(name = Constants.BUNDLE_ACTIVATOR, value = "${@class}")
public final class Activator implements BundleActivator {
    /** Clients go on running while this bundle is stopped, so what is known of them outlasts that. */
    private static final ClientLoaders LOADERS = new ClientLoaders();

    private final Deque<Runnable> undo = new ArrayDeque<>();
    private volatile @Nullable ServiceRegistration<ClientLinker> linker;

    @Override
    public void start(BundleContext context) throws IOException, InvalidSyntaxException {
        File data = context.getDataFile("work");
        Workspace workspace = new Workspace(
                data != null ? data.toPath().toAbsolutePath() : Files.createTempDirectory("berth-clients"));
        // This is not done at a stop, since the runtime goes on serving what was unpacked there.
        workspace.clear();
        Services services = new Services(context);
        undo.push(services::close);

        ClientBundles bundles = new ClientBundles(context, workspace, this::askForAnotherLook);
        Follower follower = new Follower(services, LOADERS);
        Attacher attacher =
                new Attacher(services, bundles, follower, this::askForAnotherLook, loadStub(workspace.root()));
        context.addBundleListener(bundles);
        context.addBundleListener((SynchronousBundleListener) event -> LOADERS.sweep());
        context.addFrameworkListener(event -> LOADERS.sweep());
        context.addServiceListener(follower, "(" + Constants.OBJECTCLASS + "=" + BackendProvider.class.getName() + ")");
        Loads.handleWith(new LoadHandler(LOADERS, attacher));
        undo.push(() -> Loads.handleWith(LoadCall::proceed));

        FrameworkWiring framework =
                context.getBundle(Constants.SYSTEM_BUNDLE_LOCATION).adapt(FrameworkWiring.class);
        ServiceRegistration<ClientLinker> registered = context.registerService(
                ClientLinker.class,
                new Linker(services, framework, bundles, LOADERS, new Vetting(workspace), follower),
                null);
        linker = registered;
        undo.push(registered::unregister);
        undo.push(
                context.registerService(WeavingHook.class, new Weaver(context.getBundle(), services, LOADERS), null)
                        ::unregister);
    }

    /** Returns why JNI clients cannot be served, if they cannot. */
    private static Optional<String> loadStub(Path directory) {
        try {
            Stub.load(Files.createDirectories(directory));
            return Optional.empty();
        } catch (IOException | UnsatisfiedLinkError e) {
            return Optional.of("Berth's JNI stub could not be loaded from " + directory + ": " + e.getMessage());
        }
    }

    private void askForAnotherLook() {
        try {
            Optional.ofNullable(linker).ifPresent(registered -> registered.setProperties(null));
        } catch (IllegalStateException stopping) {
            // The runtime no longer asks this linker.
        }
    }

    @Override
    public void stop(BundleContext context) {
        while (!undo.isEmpty()) {
            undo.pop().run();
        }
    }
}
