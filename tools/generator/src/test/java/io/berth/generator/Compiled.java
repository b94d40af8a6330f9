package io.berth.generator;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.op.Catalogue;
import io.berth.api.op.Ops;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;

/** Wrappers that the real compiler has taken without a word, with the API alone on its class path. */
final class Compiled implements AutoCloseable {
    final Generator.Result result;
    private final URLClassLoader loader;

    Compiled(Catalogue catalogue, Generator.Options options, Path directory) throws IOException, URISyntaxException {
        result = Generator.generate(catalogue, options, directory.resolve("src"));
        Path api = Path.of(
                Ops.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        Path classes = directory.resolve("classes");
        List<String> arguments = new ArrayList<>(List.of(
                "-Xlint:all", "-Xdoclint:all/package", "-Werror", "-g", "-parameters", "-encoding", "US-ASCII"));
        arguments.addAll(List.of("-proc:none", "-cp", api.toString(), "-d", classes.toString()));
        result.files().forEach(file -> arguments.add(file.toString()));
        ByteArrayOutputStream output = new ByteArrayOutputStream();

        int status = ToolProvider.getSystemJavaCompiler().run(null, output, output, arguments.toArray(String[]::new));

        assertThat(output.toString(StandardCharsets.UTF_8)).isEmpty();
        assertThat(status).isZero();
        loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, Ops.class.getClassLoader());
    }

    Class<?> type(String simpleName) throws ClassNotFoundException {
        return loader.loadClass("demo.ops." + simpleName);
    }

    /** Returns the public methods of a class and its parts, as in {@code Tensor add(Tensor a, Tensor b)}. */
    List<String> methodsOf(String simpleName) throws ClassNotFoundException {
        return Arrays.stream(type(simpleName).getMethods())
                .filter(method ->
                        method.getDeclaringClass() != Object.class && !Modifier.isFinal(method.getModifiers()))
                .map(Compiled::declarationOf)
                .toList();
    }

    @Override
    public void close() throws IOException {
        loader.close();
    }

    private static String declarationOf(Method method) {
        String parameters =
                Arrays.stream(method.getParameters()).map(Object::toString).collect(Collectors.joining(", ", "(", ")"));
        return (method.getGenericReturnType().getTypeName() + " " + method.getName() + parameters)
                .replaceAll("(\\w+\\.)+(?=\\w)", "");
    }
}
