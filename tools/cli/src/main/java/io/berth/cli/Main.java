package io.berth.cli;

import io.berth.commands.CommandLineRunner;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Header;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;

/** Takes the main thread from bnd's launcher, runs the command line on it, and returns the exit status. */
@Header(name = Constants.BUNDLE_ACTIVATOR, value = "${@class}")
public final class Main implements BundleActivator, Callable<Integer> {
    private static final String ARGUMENTS = "launcher.arguments";
    private static final long HANDOVER_LIMIT_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long HANDOVER_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private volatile @Nullable BundleContext context;
    private volatile @Nullable Thread mainThread;
    private volatile boolean returned;

    @Override
    public void start(BundleContext context) {
        this.context = context;
        context.registerService(Callable.class, this, FrameworkUtil.asDictionary(Map.of("main.thread", "true")));
    }

    /**
     * Holds the framework's stop until the main thread is back in the launcher and waits there. The launcher exits with
     * a status of its own if the framework gets there first.
     */
    @Override
    public void stop(BundleContext context) {
        Thread thread = mainThread;
        long start = System.nanoTime();
        while (thread != null
                && (!returned || thread.getState() == Thread.State.RUNNABLE)
                && System.nanoTime() - start < HANDOVER_LIMIT_NANOS) {
            LockSupport.parkNanos(HANDOVER_POLL_NANOS);
        }
    }

    @Override
    public Integer call() throws InvalidSyntaxException {
        mainThread = Thread.currentThread();
        try {
            return execute(Objects.requireNonNull(context));
        } finally {
            returned = true;
        }
    }

    private static int execute(BundleContext context) throws InvalidSyntaxException {
        String[] arguments =
                (String[]) context.getAllServiceReferences("aQute.launcher.Launcher", null)[0].getProperty(ARGUMENTS);
        return CommandLineRunner.execute(
                new FrameworkLauncher(new Container(context)),
                context.getBundle().getVersion().toString(),
                arguments);
    }
}
