import "./styles/view.css";
import { mount } from "./app.js";
import { connect } from "./host.js";

mount(document.body, connect());
