package io.berth.clients;

import io.berth.clients.attach.Attachment;
import io.berth.clients.attach.ClientLoader;
import io.berth.clients.attach.ClientLoaders;
import io.berth.clients.attach.JnaAttachment;
import io.berth.clients.woven.LoadCall;
import io.berth.clients.woven.Loads;
import io.berth.jna.Jna;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers a client's call with a backend's library, or lets it go on if it asks for another. */
record LoadHandler(ClientLoaders loaders, Attacher attacher) implements Loads.Handler {
    @Override
    public @Nullable Object handle(LoadCall call) throws Throwable {
        ClientLoader client =
                loaders.of(call.caller().lookupClass().getClassLoader()).orElse(null);
        String library = call.argument(String.class).orElse(null);
        if (client == null || library == null) {
            return call.proceed();
        }
        Optional<Jna> jna = call.isJni() ? Optional.empty() : Optional.of(new Jna(call.owner()));
        jna.ifPresent(client.jnas()::add);
        Optional<Attachment> attachment = attacher.attach(client, library, jna);
        if (attachment.isEmpty()) {
            return proceed(call, client);
        }
        return attachment.get() instanceof JnaAttachment given
                ? answer(call, jna.orElseThrow(), given.target(client.loader()))
                : null;
    }

    private static @Nullable Object proceed(LoadCall call, ClientLoader client) throws Throwable {
        try {
            return call.proceed();
        } catch (UnsatisfiedLinkError e) {
            if (client.bypasses().isEmpty()) {
                throw e;
            }
            throw new UnsatisfiedLinkError(e.getMessage() + "; Berth has not supplied it, because "
                            + String.join("; ", client.bypasses().values()))
                    .initCause(e);
        }
    }

    private static @Nullable Object answer(LoadCall call, Jna jna, Jna.Target target) {
        Map<?, ?> options = call.argument(Map.class).orElse(Map.of());
        return switch (call.name()) {
            case "register" -> {
                jna.register(target, call.classToRegister());
                yield null;
            }
            case "getInstance" -> jna.instance(target, options);
            default -> jna.load(target, call.argument(Class.class).orElseThrow(), options);
        };
    }
}
