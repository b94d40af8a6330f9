package io.berth.impl.osgi;

import io.berth.impl.support.Log;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.log.Logger;
import org.osgi.service.log.LoggerFactory;
import org.osgi.util.tracker.ServiceTracker;

/** Logs to the container's Log Service while there is one, and otherwise through the JDK. */
final class ContainerLog implements Log {
    private static final String FACTORY = "org.osgi.service.log.LoggerFactory";

    private final ServiceTracker<Object, Object> factories;

    ContainerLog(BundleContext context) {
        factories = new ServiceTracker<>(context, FACTORY, null);
        try {
            context.getBundle().loadClass(FACTORY);
            factories.open();
        } catch (ClassNotFoundException e) {
            // The import is optional.
        }
    }

    @Override
    public void write(Level level, String line, @Nullable Throwable cause) {
        Object factory = factories.getService();
        if (factory == null) {
            SYSTEM.write(level, line, cause);
        } else {
            LogServiceCalls.write(factory, level, line, cause);
        }
    }

    void close() {
        factories.close();
    }

    /** Apart, so that the optional package is touched only where it is present. */
    private static final class LogServiceCalls {
        static void write(Object factory, Level level, String line, @Nullable Throwable cause) {
            Logger logger = ((LoggerFactory) factory).getLogger("io.berth");
            if (level == Level.INFO) {
                logger.info("{}", line);
            } else if (cause == null) {
                logger.warn("{}", line);
            } else {
                logger.warn("{}", line, cause);
            }
        }
    }
}
