"""LangGraph (pip install langgraph langchain-openai). Set OPENAI_API_KEY, and MODEL if you like."""

import os

from langchain_openai import ChatOpenAI
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from driftsim import Dialogue, load_cases

case = next(case for case in load_cases("company") if case.fault == "missing_information")

with Dialogue(case) as dialogue:
    model = ChatOpenAI(model=os.getenv("MODEL", "gpt-4o-mini")).bind_tools(dialogue.functions)
    graph = StateGraph(MessagesState)
    graph.add_node("agent", lambda state: {"messages": model.invoke(state["messages"])})
    graph.add_node("tools", ToolNode(dialogue.functions))
    graph.add_node("user", lambda state: {"messages": [("user", dialogue.say(state["messages"][-1].text).text)]})
    graph.add_edge(START, "agent")
    graph.add_edge("tools", "agent")
    graph.add_conditional_edges("agent", tools_condition, {"tools": "tools", END: "user"})
    graph.add_conditional_edges("user", lambda state: END if dialogue.done else "agent")
    graph.compile().invoke({"messages": [("user", dialogue.opening)]}, {"recursion_limit": 60})
    episode = dialogue.finish()
print(episode.transcript, f"success: {episode.success}", sep="\n")
