import { afterEach, describe, expect, test, vi } from "vitest";
import { listModels } from "../../server/models/list.js";
import { createModels } from "../../server/models/models.js";
import { PROVIDERS } from "../../server/models/providers.js";
import { providerAt } from "../../server/models/route.js";
import { ask, modelOn, serve } from "./support.js";

afterEach(() => vi.unstubAllEnvs());

const open = (settings, id) => createModels(settings).model(id);

describe("a model's id", () => {
  test.each(PROVIDERS.map(({ name }) => name))("may name %s", async (name) => {
    const { model, server } = await modelOn({}, { model: `${name}/maker/model:8b` });
    await ask(model).replies;
    expect(model.id).toBe(`${name}/maker/model:8b`);
    expect(server.requests[0].body.model).toBe("maker/model:8b");
    expect("seed" in server.requests[0].body).toBe(name !== "gemini");
  });

  test.each([
    [undefined, /No model is chosen.*--model local\/.*--model dry/],
    ["gpt-4o", /Write PROVIDER\/NAME. The providers are openai, azure/],
    ["opnai/gpt-4o", /no provider "opnai". Did you mean "openai"/],
    ["constructor/x", /no provider "constructor". The providers are/],
    ["azure/x", /Set AZURE_OPENAI_ENDPOINT/],
    ["vscode/x", /only be used inside VS Code/],
  ])("%s is refused, with what to do", async (model, message) => {
    vi.stubEnv("AZURE_OPENAI_ENDPOINT", undefined);
    await expect(open({ model })).rejects.toThrow(message);
  });

  test("is ignored in a dry run", async () => {
    expect((await open({ model: "dry" }, "openai/gpt-4o")).id).toBe("dry");
  });
});

describe("with a base URL", () => {
  test("the run's model is that server's, whatever it looks like", async () => {
    const [server, openai] = [await serve(), await serve()];
    const others = { providers: { openai: { baseUrl: openai.url } }, keys: { openai: "key" } };
    const models = createModels({ model: "openai/gpt-oss", baseUrl: server.url, ...others });
    for (const id of [undefined, "small", "openai/gpt-4o"]) {
      await ask(await models.model(id)).replies;
    }
    expect(server.requests.map(({ body }) => body.model)).toEqual(["openai/gpt-oss", "small"]);
    expect(openai.requests.map(({ body }) => body.model)).toEqual(["gpt-4o"]);
  });

  test("a server's only model needs no name", async () => {
    const one = await serve({ models: ["solo"] });
    expect((await open({ baseUrl: one.url })).id).toBe("solo");
    const two = await serve({ models: ["b", "a"] });
    await expect(open({ baseUrl: two.url })).rejects.toThrow(/--model, such as a, b/);
  });

  test.each(["/", "/chat/completions"])("it may end in %s", async (ending) => {
    const server = await serve();
    await ask(await open({ model: "m", baseUrl: server.url + ending })).replies;
    expect(server.requests[0].path).toBe("/v1/chat/completions");
  });

  test("it must be a web address without a password", async () => {
    const { url } = await serve();
    const at = (start) => open({ model: "m", baseUrl: url.replace("http://", start) });
    await expect(at("")).rejects.toThrow(/must begin with http/);
    await expect(at("http://me:secret@")).rejects.toThrow(/holds a password/);
  });
});

describe("the environment", () => {
  test("adds a provider", async () => {
    const server = await serve({ key: "its-key" });
    vi.stubEnv("THICKET_MY_LAB_BASE_URL", server.url);
    vi.stubEnv("THICKET_MY_LAB_API_KEY", "its-key");
    expect(await ask(await open({ model: "my-lab/m" })).replies).toMatchObject([{ servedBy: "m" }]);
  });

  test("gives Azure's address as the portal shows it", async () => {
    const server = await serve();
    vi.stubEnv("AZURE_OPENAI_ENDPOINT", server.url.replace("v1", ""));
    vi.stubEnv("AZURE_OPENAI_API_KEY", "its-key");
    await ask(await open({ model: "azure/deployment" })).replies;
    expect(server.requests).toMatchObject([
      { path: "/openai/v1/chat/completions", headers: { "api-key": "its-key" } },
    ]);
  });
});

test("a provider's models are listed, or the reason why not", async () => {
  const server = await serve({ models: ["b", "a"], key: "right" });
  const list = (baseUrlKey) => listModels(providerAt(server.url), { baseUrlKey });
  expect(await list("right")).toEqual(["a", "b"]);
  await expect(list("wrong")).rejects.toThrow(/refused the key/);
});
