package io.berth.clients;

import io.berth.api.BackendException;
import io.berth.api.adapter.LibraryFile;
import io.berth.api.client.Pin;
import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.CandidateDTO;
import io.berth.clients.attach.Attachment;
import io.berth.clients.attach.ClientLoader;
import io.berth.clients.attach.JnaAttachment;
import io.berth.clients.attach.JniAttachment;
import io.berth.clients.bundle.ClientBundle;
import io.berth.clients.bundle.ClientBundles;
import io.berth.clients.bundle.LibraryRequest;
import io.berth.clients.jni.Stub;
import io.berth.jna.Jna;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Finds the backend whose library a client asks for, and attaches the client's class loader to its active generation. */
final class Attacher {
    /** Long enough for a trial, and for a probe that hangs. */
    private static final Duration SETTLE_LIMIT = Duration.ofMinutes(2);

    private record Use(String backend, String client) {}

    private final Services services;
    private final ClientBundles bundles;
    private final Follower follower;
    private final Runnable changed;
    private final Optional<String> whyNoStub;

    /** The content that each has last been given. It outlasts a refresh. */
    private final Map<Use, String> lastGood = new ConcurrentHashMap<>();

    /** Takes a way to have the runtime vet its candidates again. */
    Attacher(
            Services services, ClientBundles bundles, Follower follower, Runnable changed, Optional<String> whyNoStub) {
        this.services = services;
        this.bundles = bundles;
        this.follower = follower;
        this.changed = changed;
        this.whyNoStub = whyNoStub;
    }

    /**
     * Returns nothing if the client is to load the library by itself.
     *
     * @param jna empty for JNI
     * @throws UnsatisfiedLinkError if it must not
     */
    Optional<Attachment> attach(ClientLoader client, String library, Optional<Jna> jna) {
        // JNA is often asked again for each use, and finding out makes the runtime look at its files.
        ClientLoader.Asked asked = new ClientLoader.Asked(library, jna.isPresent());
        if (client.answers().containsKey(asked)) {
            return client.answers().getOrDefault(asked, Optional.empty());
        }
        ClientBundle bundle = bundles.of(client.wiring().getBundle()).orElse(null);
        if (bundle == null) {
            return Optional.empty();
        }
        // An interrupt that is pending must not decide which library a class loader gets for good.
        boolean interrupted = Thread.interrupted();
        try {
            LibraryRequest request = LibraryRequest.of(library, bundle, services.clients());
            for (String backend : services.clients().backendsOf(client.name())) {
                Optional<Attachment> attachment = attachTo(backend, client, bundle, request, jna);
                if (attachment.isPresent()) {
                    // Inside a JNI_OnLoad, it is not yet known whether that attachment will last.
                    if (!Thread.holdsLock(client)) {
                        client.answers().put(asked, attachment);
                    }
                    return attachment;
                }
            }
            if (client.bypasses().isEmpty()) {
                client.answers().put(asked, Optional.empty());
            }
            return Optional.empty();
        } catch (BackendException notRunning) {
            LibraryRequest byName = new LibraryRequest(library, Optional.empty());
            return client.attachments().stream()
                    .filter(each -> isFor(jna, each)
                            && (each.backend().equals(library)
                                    || byName.means(each.pin().copy().file())))
                    .findFirst();
        } catch (InterruptedException e) {
            interrupted = true;
            throw linkError("interrupted while Berth was looking for " + library, e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static boolean isFor(Optional<Jna> jna, Attachment attachment) {
        return jna.isPresent() == attachment instanceof JnaAttachment;
    }

    private Optional<Attachment> attachTo(
            String backend, ClientLoader client, ClientBundle bundle, LibraryRequest request, Optional<Jna> jna)
            throws InterruptedException {
        Attachment attachment;
        synchronized (client) {
            Optional<Attachment> known = client.attachmentsTo(backend).stream()
                    .filter(each -> isFor(jna, each))
                    .findFirst();
            if (known.isPresent()) {
                BackendDTO status = services.backends().status(backend);
                return known.filter(each ->
                        request.names(status) || request.means(each.pin().copy().file()));
            }
            Optional<BackendDTO> status = activeFor(request, backend, client, bundle);
            if (status.isEmpty()) {
                return Optional.empty();
            }
            Optional<String> whyNot =
                    jna.isPresent() ? Optional.empty() : whyNoStub.or(() -> whyNoJni(backend, bundle));
            if (whyNot.isPresent()) {
                bypass(backend, client, whyNot.get());
                return Optional.empty();
            }
            boolean stateless = status.get().stateless
                    && Stub.isLoaded()
                    && jna.map(Jna::takesAddresses).orElse(true);
            try {
                attachment = jna.isPresent()
                        ? attachJna(backend, client, bundle, stateless)
                        : attachJni(backend, client, bundle, stateless);
            } catch (BackendException e) {
                throw linkError(client.name() + " cannot get " + request.text() + " from Berth: " + e.getMessage(), e);
            }
            client.bypasses().remove(backend);
            Log.info(
                    backend,
                    client.name(),
                    "has got generation " + attachment.pin().generation());
        }
        // A swap since the pin was taken has found nobody to tell.
        follower.catchUp(client, attachment);
        return Optional.of(attachment);
    }

    /**
     * A build with nothing for the JVM is a wrong file, or a library that the client's JNI library links to. That one would not
     * find a private copy by its name.
     */
    private Optional<String> whyNoJni(String backend, ClientBundle bundle) {
        try (Pin pin = services.clients().pin(backend)) {
            boolean isJni = Stream.concat(
                            Stream.of("JNI_OnLoad"),
                            bundle.nativeMethods().stream().flatMap(method -> method.symbols().stream()))
                    .anyMatch(symbol -> pin.function(symbol) != 0);
            return isJni
                    ? Optional.empty()
                    : Optional.of("the build that backend " + backend
                            + " serves has none of its native methods and no JNI_OnLoad: serve the JNI library itself");
        }
    }

    /** Returns the backend's status if it is active with the library that is asked for. */
    private Optional<BackendDTO> activeFor(
            LibraryRequest request, String backend, ClientLoader client, ClientBundle bundle)
            throws InterruptedException {
        services.backends().awaitSettled(backend, SETTLE_LIMIT);
        BackendDTO status = services.backends().status(backend);
        if (status.state != BackendDTO.State.ACTIVE) {
            String why = "backend " + backend + " was not active: " + status.reason;
            if (isRefused(request, status)) {
                throw new UnsatisfiedLinkError(client.name() + " cannot load " + request.text() + ", because " + why
                        + "; see berth:why " + backend);
            }
            bypass(backend, client, why);
            return Optional.empty();
        }
        try (Pin pin = services.clients().pin(backend)) {
            LibraryFile active = pin.copy().file();
            if (!request.names(status) && !request.means(active)) {
                return Optional.empty();
            }
            if (!learnFrom(request, backend, bundle, active)) {
                return Optional.of(status);
            }
        } catch (BackendException e) {
            bypass(backend, client, String.valueOf(e.getMessage()));
            return Optional.empty();
        }
        changed.run();
        return activeFor(request, backend, client, bundle);
    }

    /**
     * A library that the client has unpacked by itself shows only now which native methods go with it. Tells whether that is
     * news, and the active build lacks one of them.
     */
    private static boolean learnFrom(LibraryRequest request, String backend, ClientBundle bundle, LibraryFile active) {
        Set<String> own = request.file().map(LibraryFile::functions).orElse(Set.of());
        List<String> needed = bundle.nativeMethods().stream()
                .flatMap(method -> method.symbols().stream())
                .filter(own::contains)
                .toList();
        return bundle.expectedOf(backend).addAll(needed) && !active.functions().containsAll(needed);
    }

    /** Going on would load a file that has crashed its probe or failed its checksum, or search where such a one lies. */
    private static boolean isRefused(LibraryRequest request, BackendDTO status) {
        return request.file()
                .map(file -> status.candidates.stream().anyMatch(each -> isRefusedAs(each, file.path())))
                .orElseGet(() ->
                        request.names(status) && status.candidates.stream().anyMatch(Attacher::isHarmful));
    }

    /** What stops a file earlier, such as a dependency that was not found, is for the client's own attempt to show. */
    private static boolean isHarmful(CandidateDTO candidate) {
        return candidate.failure != null
                && candidate.verdict != CandidateDTO.Verdict.HELD
                && Set.of("stage", "probe", "check").contains(candidate.failure.step);
    }

    private static boolean isRefusedAs(CandidateDTO candidate, Path file) {
        try {
            return isHarmful(candidate) && Files.mismatch(Path.of(candidate.path), file) < 0;
        } catch (IOException gone) {
            return false;
        }
    }

    private static void bypass(String backend, ClientLoader client, String why) {
        if (client.bypasses().put(backend, why) == null) {
            Log.warn(backend, client.name(), "loads its library without Berth, because " + why);
        }
    }

    private Attachment attachJna(String backend, ClientLoader client, ClientBundle bundle, boolean stateless)
            throws InterruptedException {
        Attachment attachment = new JnaAttachment(
                backend, client.loader(), services.pin(backend, false), bundle.expectedOf(backend), stateless);
        client.attachments().add(attachment);
        return attachment;
    }

    private Attachment attachJni(String backend, ClientLoader client, ClientBundle bundle, boolean stateless)
            throws InterruptedException {
        Pin pin = services.pin(backend, true);
        String content = pin.copy().content();
        Use use = new Use(backend, client.name());
        JniAttachment attachment = new JniAttachment(backend, client.loader(), pin, bundle.nativeMethods(), stateless);
        // JNI_OnLoad may initialise a class that asks for the library again.
        client.attachments().add(attachment);
        try {
            attachment.link(client.loader());
            lastGood.put(use, content);
            return attachment;
        } catch (Exception | LinkageError e) {
            client.attachments().remove(attachment);
            String earlier = lastGood.remove(use);
            if (earlier == null || earlier.equals(content) || !services.undoUpgrade(backend)) {
                throw e;
            }
            Log.warn(backend, client.name(), "could not load the upgrade, so that was rolled back: " + e);
            return attachJni(backend, client, bundle, stateless);
        }
    }

    private static UnsatisfiedLinkError linkError(String message, Throwable cause) {
        UnsatisfiedLinkError error = new UnsatisfiedLinkError(message);
        error.initCause(cause);
        return error;
    }
}
