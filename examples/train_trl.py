"""Take a few GRPO steps on a CPU: python examples/train_trl.py [MODEL]

MODEL is a folder, or a name on the Hugging Face hub, which is downloaded once. Nothing else needs a network.
"""

import json
import sys
import tempfile
from pathlib import Path

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, set_seed
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen2_5_chat_template, supports_tool_calling

import gatekit
from gatekit.trl import ScenarioTasks

WARM_UP_STEPS, GRPO_STEPS = 14, 3


def demonstration(tasks, row, scenario, tokenizer):
    """The tokens of a scenario's reference run, and how many of them follow the prompt."""
    environment = tasks.environments[row["environment"]]()
    environment.reset(**row)
    methods = [getattr(environment, name) for name in dir(environment) if name.startswith("tool_")]
    tools = {method.__name__: method for method in methods}
    messages = list(row["prompt"])
    prompt = tokenizer.apply_chat_template(messages, tools=methods, add_generation_prompt=True)["input_ids"]
    for step in scenario.reference:
        call = {"type": "function", "function": {"name": step.tool, "arguments": dict(step.args)}}
        messages.append({"role": "assistant", "content": "", "tool_calls": [call]})
        messages.append({"role": "tool", "content": tools[step.tool](**step.args)})
    messages.append({"role": "assistant", "content": "Done."})
    ids = tokenizer.apply_chat_template(messages, tools=methods, return_tensors="pt")["input_ids"]
    return ids, ids.shape[1] - len(prompt)


def warm_up(model, demonstrations):
    """GRPO learns only where rollouts differ in reward, and a model this small makes no call until it has seen some."""
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3)
    for step in range(WARM_UP_STEPS):
        ids, length = demonstrations[step % len(demonstrations)]
        logits = model(ids, logits_to_keep=length + 1).logits[0, :-1]
        loss = torch.nn.functional.cross_entropy(logits, ids[0, -length:])
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        print(f"warm-up step {step + 1}: loss {loss.item():.2f} on {ids.shape[1]} tokens", flush=True)


def main(name="HuggingFaceTB/SmolLM2-135M-Instruct"):
    set_seed(0)
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(name)
    if not supports_tool_calling(tokenizer):
        # SmolLM2's template has no place for tools. Qwen's has, and marks turns with the same tokens.
        tokenizer.chat_template = qwen2_5_chat_template

    scenarios = {each.id: each for each in gatekit.load_scenarios(Path(__file__).parent / "dig" / "scenarios")}
    tasks = ScenarioTasks(scenarios.values())
    # Two savings for a CPU: only the last layers learn, and the brief stops before its digest of the workflow.
    model.requires_grad_(False)
    model.model.layers[-8:].requires_grad_(True)
    for row in tasks.rows:
        row["prompt"][0]["content"] = row["prompt"][0]["content"].partition("\n\n## ")[0]
    warm_up(model, [demonstration(tasks, row, scenarios[row["scenario"]], tokenizer) for row in tasks.rows])
    trained = [weights for weights in model.parameters() if weights.requires_grad]
    before = [weights.detach().clone() for weights in trained]

    def reward(completions, **others):
        rewards = tasks.reward(completions, **others)
        for scenario, completion, each in zip(others["scenario"], completions, rewards, strict=True):
            calls = [call["function"] for message in completion for call in message.get("tool_calls", ())]
            print(f"{scenario}: reward {each} for {json.dumps(calls)}", flush=True)
        return rewards

    with tempfile.TemporaryDirectory() as folder:
        settings = GRPOConfig(
            folder,
            max_steps=GRPO_STEPS,
            num_generations=4,
            per_device_train_batch_size=1,
            gradient_accumulation_steps=4,
            max_completion_length=448,
            max_tool_calling_iterations=3,
            temperature=0.7,
            use_cpu=True,
            bf16=False,
            gradient_checkpointing=False,
            logging_steps=1,
            save_strategy="no",
            report_to="none",
        )
        GRPOTrainer(
            model,
            processing_class=tokenizer,
            args=settings,
            train_dataset=Dataset.from_list(tasks.rows),
            environment_factory=tasks.environments,
            reward_funcs=reward,
        ).train()
    changed = sum(not torch.equal(old, new) for old, new in zip(before, trained, strict=True))
    print(f"GRPO changed {changed} of {len(before)} trainable tensors.")


if __name__ == "__main__":
    main(*sys.argv[1:])
